# shellcheck shell=bash
# Bash completion for saccade. Commands, options and their choices come from the program's own help.
_saccade() {
  local current=$2 previous=$3 command=() help words
  if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} =~ ^(track|batch|eval|trax|bench|model|info)$ ]]; then command=("${COMP_WORDS[1]}"); fi
  if ((COMP_CWORD > 2)) && [[ ${COMP_WORDS[1]} == model ]]; then command+=(fetch); fi
  help=$("$1" "${command[@]}" --help 2>/dev/null) || return

  local takes_choice="[ ,]$previous ([a-z0-9]+(\|[a-z0-9-]+)*)[[:space:]]"
  if [[ $previous == --* && $help =~ $takes_choice ]]; then
    words=${BASH_REMATCH[1]//|/ }
  elif [[ $current == -* ]]; then
    words=$(sed -nE 's/^ +(-[a-z], ?)?(--[a-z-]+).*/\2/p' <<<"$help")
  else
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$current")
    if ((COMP_CWORD == 1)); then words="track batch eval trax bench model info demo"; fi
    if [[ $previous == model ]]; then words=fetch; fi
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _saccade saccade
