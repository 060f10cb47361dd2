// Optional: the page is complete without this script. It enables the filters and the Copy buttons.
const filters = document.querySelector(".filters");
if (filters) {
  const MAX_EXPANDED_TEST_COUNT = 200;
  const tests = [...document.querySelectorAll(".test")];
  const names = tests.map((test) => test.querySelector("span").textContent.toLowerCase());
  const applyFilters = () => {
    const query = filters.querySelector("input").value.trim().toLowerCase();
    const statusClass = filters.querySelector("select").value;
    tests.forEach((test, i) => {
      test.hidden = !names[i].includes(query) || !test.classList.contains(statusClass);
    });
    const visibleTests = tests.filter((test) => !test.hidden);
    const visibleSuites = new Set(visibleTests.map((test) => test.parentElement));
    for (const suite of document.querySelectorAll(".suite")) {
      suite.hidden = !visibleSuites.has(suite);
      suite.open = visibleTests.length <= MAX_EXPANDED_TEST_COUNT;
    }
    filters.querySelector("output").value =
      visibleTests.length < tests.length ? `${visibleTests.length} of ${tests.length}` : "";
  };
  filters.hidden = false;
  filters.querySelector("input").addEventListener("input", applyFilters);
  filters.querySelector("select").addEventListener("change", applyFilters);
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".replay button")) return;
  const command = target.previousElementSibling;
  // If the browser denies clipboard access, the user can still copy the selection.
  getSelection().selectAllChildren(command);
  await navigator.clipboard.writeText(command.textContent);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});
