files:
  pom.xml: |
    <project>
      <packaging>jar</packaging>
      <dependencies><dependency><artifactId>leftpad</artifactId></dependency></dependencies>
    </project>
  .mvn/maven.config: ''
  src/test/java/CartTest.java: ''
dependencies: [leftpad]
verify: [mvn --batch-mode --offline test]
tests: [src/test/java/CartTest.java]
runnerSettings: [.mvn/maven.config]
hostFiles:
  .m2/settings.xml: |
    <settings>
      <servers><server><password>hunter2</password></server></servers>
      <mirrors><mirror><url>https://packages.example/</url></mirror></mirrors>
    </settings>
