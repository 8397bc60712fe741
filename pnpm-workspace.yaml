packages:
  - core
  - plugins/*
  - deployment-base
  - scripts
