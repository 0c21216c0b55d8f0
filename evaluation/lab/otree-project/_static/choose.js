// An option is selected only by a click or by its whole name, and the page always says which.
const form = document.getElementById("form");
const typed = document.getElementById("typed");
const timer = document.getElementById("timer");
const buttons = [...form.querySelectorAll("input[type=radio]")];
const nameOf = (button) => button.labels[0].textContent.trim();
const selected = () => buttons.find((each) => each.checked);
let sending = Promise.resolve();
let isLeaving = false;

function named(text) {
  const exact = buttons.find((each) => nameOf(each).toLowerCase() === text.toLowerCase());
  const mayHaveThousands = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
  if (exact || mayHaveThousands || !/^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return exact;
  return buttons.find((each) => Number(nameOf(each)) === Number(text.replace(",", ".")));
}

function show() {
  const text = typed.value.trim();
  const unknown = text && `${text} is not an option.`;
  message.textContent = selected() ? `You have selected ${nameOf(selected())}.` : unknown;
}

// One after the other, so that the last selection is the one that the server keeps.
function send(confirmed) {
  if (isLeaving) return;
  const fields = new URLSearchParams({ chosen: selected()?.value ?? "", confirmed: confirmed ? "True" : "False" });
  sending = sending.then(() => ask(fields));
}

// If the server was restarted, the page comes back with more time.
function leave() {
  send(true);
  isLeaving = true;
  for (const each of form.querySelectorAll("input, button")) each.disabled = true;
  sending.then(() => ask()).then(() => location.reload());
}

typed.addEventListener("input", () => {
  const before = selected();
  const button = named(typed.value.trim());
  for (const each of buttons) each.checked = each === button;
  show();
  if (button !== before) send(false);
});

for (const button of buttons) {
  button.addEventListener("change", () => {
    typed.value = "";
    show();
    send(false);
  });
}

// This page can load between the halves of a double click on the page before.
form.addEventListener("click", (event) => {
  if (event.target.matches("label, [type=radio]") && event.detail && event.timeStamp < 600) event.preventDefault();
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.repeat && event.target.matches("input")) form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (selected()) {
    leave();
  } else if (!typed.value.trim()) {
    message.textContent = "Select an option first.";
  }
});

if (timer) {
  const end = performance.now() + 1000 * Number(timer.dataset.seconds);
  const tick = () => {
    const left = Math.max(Math.ceil((end - performance.now()) / 1000), 0);
    timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    setTimeout(left ? tick : leave, 200);
  };
  tick();
}
show();
