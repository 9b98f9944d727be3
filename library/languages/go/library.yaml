description: How to write and review Go.
languages: [go]
