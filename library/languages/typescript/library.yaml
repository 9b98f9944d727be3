description: How to write and review TypeScript and JavaScript.
languages: [typescript, javascript]
