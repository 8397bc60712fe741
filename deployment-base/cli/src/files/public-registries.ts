const npm = ["registry.npmjs.org"];
const maven = ["repo.maven.apache.org"];

/** The hosts that each package manager downloads from by default. Nothing can be changed on one without a login. */
export const publicRegistries = {
  npm,
  yarn: ["registry.yarnpkg.com", ...npm],
  python: ["pypi.org", "files.pythonhosted.org"],
  cargo: ["index.crates.io", "static.crates.io"],
  go: ["proxy.golang.org", "sum.golang.org"],
  maven,
  gradle: [...maven, "services.gradle.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
};
