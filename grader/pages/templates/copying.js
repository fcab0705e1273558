
function enableCopying(button) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.nextElementSibling;
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent + "\n");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}

document.querySelectorAll(".snippet button").forEach(enableCopying);
