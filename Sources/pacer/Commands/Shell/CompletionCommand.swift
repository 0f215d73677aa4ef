import PacerSystem

struct CompletionCommand: Command {
  let manual: Manual = .init(
    name: "completion", operands: ["SHELL", "[WORD...]"],
    summary: "Print the completion script for bash or zsh",
    details: """
      It completes commands, options and job names. The script passes the words typed so far back
      to this command, which prints the choices for the last one.
      """,
    examples: ["source <(pacer completion bash)", "pacer completion zsh > ~/.zfunc/_pacer"])

  func run(_ call: Call) throws {
    let shell = try Shell(parsing: call.operands[0])
    guard call.operands.count > 1, let last = call.operands.last else {
      return try Output.line(shell.completionScript)
    }
    let completer = Completer(after: call.operands.dropFirst().dropLast())
    for choice in try completer.choices(for: last) { try Output.line(choice) }
  }
}

enum Shell: String, Choice {
  case bash, zsh

  static let noun: String = "shell"

  /// Where Pacer has no choices to offer, both fall back on file names.
  var completionScript: String {
    switch self {
    case .bash:
      """
      _pacer() {
        mapfile -t COMPREPLY < <(
          "${1/#\\~/$HOME}" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2> /dev/null
        )
      }
      complete -o default -F _pacer pacer
      """
    case .zsh:
      """
      #compdef pacer
      _pacer() {
        local -a typed=("${(@Q)words[2,CURRENT-1]}") choices
        if compset -P '--[^=]#='; then typed+=("${IPREFIX%=}"); fi
        choices=(${(f)"$(${~words[1]} completion zsh -- "${typed[@]}" "$PREFIX" 2> /dev/null)"})
        if (( $#choices )); then compadd -a choices; else _files; fi
      }
      if [[ $funcstack[1] == _pacer ]]; then _pacer "$@"; else compdef _pacer pacer; fi
      """
    }
  }
}
