description: Small whole tickets, judged by hidden tests.
