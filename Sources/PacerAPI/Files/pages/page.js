const toggle = document.querySelector(".toggle");
if (toggle) {
  const fields = document.querySelectorAll("[type=password]");
  const show = (shown) => fields.forEach((field) => (field.type = shown ? "text" : "password"));
  toggle.hidden = false;
  toggle.addEventListener("change", (event) => show(event.target.checked));
  // A browser remembers what is sent from a text field.
  toggle.form.addEventListener("submit", () => show(false));
}
