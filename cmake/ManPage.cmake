# Writes ${man_page}.gz from the template and from the help of ${program}, so that the two cannot disagree.

# Appends the help of `saccade ARGN` to the variable `commands`, as roff.
function(describe)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REGEX REPLACE "\n  (saccade|parallel) ([^\n]*)" "\n.EX\n\\1 \\2\n.EE" help "${help}")
  string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*) *(  |\n +)([^\n]*)" "\n.TP\n.B \\1\n\\\\&\\4" help "${help}")
  string(REGEX REPLACE "\n+([A-Z][A-Za-z ]*):\n" "\n.SS \\1\n" help "${help}")
  string(REGEX REPLACE "\nUsage: ([^\n]*)" "\n.PP\n.B \\1" help "${help}")
  string(STRIP "${help}" help)
  string(TOUPPER "SACCADE ${ARGN}" title)
  set(commands "${commands}.SH ${title}\n${help}\n" PARENT_SCOPE)
endfunction()

describe()
foreach(command track eval bench info)
  describe(${command})
endforeach()
string(STRIP "${commands}" commands)
execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/../assets/saccade.1.in ${man_page} @ONLY)
file(ARCHIVE_CREATE OUTPUT ${man_page}.gz PATHS ${man_page} FORMAT raw COMPRESSION GZip)
