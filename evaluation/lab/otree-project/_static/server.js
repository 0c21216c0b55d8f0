// Requests for the present page. They are repeated until the server answers, so a restart loses nothing.
const message = document.getElementById("message");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Says whether the page is over. With a form's fields, it submits them.
async function ask(fields) {
  for (;;) {
    const options = { method: fields ? "POST" : "GET", body: fields, redirect: "manual", cache: "no-store" };
    const answer = await fetch(location.href, options).catch(() => null);
    if (answer && answer.status < 500) return answer.type === "opaqueredirect";
    message.textContent = "There is no connection. Please wait.";
    await pause(1000);
    message.textContent = "";
  }
}

async function leaveWhenOver(milliseconds) {
  do await pause(milliseconds);
  while (!(await ask()));
  location.reload();
}
