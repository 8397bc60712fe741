import axe from "axe-core";

/** What axe finds wrong with the page as it stands, with all of its default rules. */
export async function violationsIn(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  // Preloading would fetch the style sheets in a way that the page's policy forbids.
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} ${target}: ${failureSummary}`),
  );
}
