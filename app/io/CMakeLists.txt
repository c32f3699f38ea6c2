find_package(ICU REQUIRED GLOBAL COMPONENTS uc i18n)
find_package(LibXml2 REQUIRED GLOBAL)

saccade_module(io)
target_link_libraries(saccade_io PUBLIC saccade_core fmt::fmt PRIVATE ICU::uc ICU::i18n LibXml2::LibXml2 ${CMAKE_DL_LIBS})
