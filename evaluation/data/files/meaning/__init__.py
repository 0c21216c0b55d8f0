"""What the rows say: who chose what, when and with whom. Where they could say two things, the user is asked."""
