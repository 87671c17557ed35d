package eval

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// variableAt returns the variable that text starts with, as $A, ${A}, $(A) or $ENV{A}, and its length.
func variableAt(text string) (name string, length int) {
	rest, ok := strings.CutPrefix(text, "$")
	if !ok {
		return "", 0
	}
	if strings.HasPrefix(rest, "ENV{") {
		rest = rest[len("ENV"):]
	}
	if rest == "" || rest[0] != '{' && rest[0] != '(' {
		name = outline.LeadingName(rest)
		return name, len(text) - len(rest) + len(name)
	}
	name = outline.LeadingName(rest[1:])
	if after := rest[1+len(name):]; strings.HasPrefix(after, "}") || strings.HasPrefix(after, ")") {
		return name, len(text) - len(after) + 1
	}
	return "", 0
}

// withoutEnv turns CMake's ENV{A} into A.
func withoutEnv(name string) string { return strings.TrimSuffix(strings.TrimPrefix(name, "ENV{"), "}") }

// workflowVariable returns "arch" for a workflow's ${{ matrix.arch }}.
func workflowVariable(expression string) string {
	name := strings.Trim(expression, "${} ")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// isName reports whether a word is one identifier.
func isName(word string) bool { return outline.StartsAsName(word) && word == outline.LeadingName(word) }
