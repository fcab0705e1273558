
// So that the arrow keys step at once.
document.querySelector(".drawing").focus({ preventScroll: true });
