files:
  main.tf: ''
