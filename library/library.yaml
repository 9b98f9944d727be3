description: The workflows, agents and scorers for any repository.
