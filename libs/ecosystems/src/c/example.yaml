files:
  CMakeLists.txt: enable_testing()
  meson.build: test('cart', program)
  CMakePresets.json: ''
  cart.c: ''
  shop.cpp: ''
runnerSettings: [CMakePresets.json]
