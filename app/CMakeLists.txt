find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
