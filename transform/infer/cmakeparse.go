package infer

import (
	"regexp"
	"strings"
	"sync"
)

// command is one call in a CMake file. Parentheses inside it are arguments of their own.
type command struct {
	name      string // in lower case
	arguments []string
	line      int
}

// cmakeToken matches a comment, a bracket or quoted argument, a parenthesis or a bare word.
var cmakeToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)#?\[\[.*?\]\]|#?\[=+\[.*?\]=+\]|#[^\n]*|"(?:[^"\\]|\\.)*"|[()]|(?:[^\s()#"\\]|\\.)+`)
})

// parseCMake returns a file's commands. It skips what it cannot read: CMake is the judge of that.
func parseCMake(text string) (commands []command) {
	var current command
	depth, line, counted := 0, 1, 0
	for _, span := range cmakeToken().FindAllStringIndex(text, -1) {
		switch word := text[span[0]:span[1]]; {
		case word[0] == '#':
		case depth == 0 && word == "(":
			depth++
		case depth == 0:
			line, counted = line+strings.Count(text[counted:span[0]], "\n"), span[0]
			current = command{name: strings.ToLower(strings.TrimPrefix(word, "\ufeff")), line: line}
		case depth == 1 && word == ")":
			commands, depth = append(commands, current), 0
		case word[0] == '"':
			current.arguments = append(current.arguments, strings.ReplaceAll(word[1:len(word)-1], `\\`, `\`))
		default:
			depth += strings.Count(word[:1], "(") - strings.Count(word[:1], ")")
			current.arguments = append(current.arguments, word)
		}
	}
	return commands
}

// branch is one arm of an if, or the body of a function or macro.
type branch struct {
	head command
	body []command
}

// splitBlock divides the block that commands starts with, and returns what follows it.
func splitBlock(commands []command) (branches []branch, rest []command) {
	opening, start, depth := commands[0].name, 0, 0
	for n, c := range commands {
		if c.name == opening {
			depth++
		}
		closes := c.name == "end"+opening
		if depth == 1 && (closes || opening == "if" && (c.name == "elseif" || c.name == "else")) {
			branches, start = append(branches, branch{commands[start], commands[start+1 : n]}), n
		}
		if closes {
			if depth--; depth == 0 {
				return branches, commands[n+1:]
			}
		}
	}
	return append(branches, branch{commands[start], commands[start+1:]}), nil
}
