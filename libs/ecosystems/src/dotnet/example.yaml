files:
  Shop.csproj: <Project><PackageReference Include="xunit" /></Project>
  ci.runsettings: ''
  Cart.cs: ''
runnerSettings: [ci.runsettings]
