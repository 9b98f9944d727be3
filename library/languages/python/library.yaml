description: How to write and review Python.
languages: [python]
