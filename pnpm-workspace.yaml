packages:
  - core
  - libs/*
  - plugins/*
  - deployment-base
  - scripts
