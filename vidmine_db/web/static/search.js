const fold = document.querySelector("[name=fold]");
fold.addEventListener("change", () => fold.form.requestSubmit());
