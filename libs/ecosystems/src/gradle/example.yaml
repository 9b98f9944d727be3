files:
  build.gradle.kts: |
    dependencies {
      implementation("text:leftpad:1.0")
    }
    tasks.test { useJUnitPlatform() }
  settings.gradle.kts: include("cart")
  gradle.properties: ''
  src/main/kotlin/Cart.kt: ''
dependencies: [text, leftpad]
runnerSettings: [gradle.properties]
