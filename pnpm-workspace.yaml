packages:
  - core
  - libs/*
  - plugins/*
  - deployment-base
  - scripts
# Its binary comes in a package of its own, so it needs no install script.
ignoredBuiltDependencies:
  - esbuild
