description: How to write and review Rust.
languages: [rust]
