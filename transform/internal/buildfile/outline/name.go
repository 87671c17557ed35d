package outline

import "strings"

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
		name = leadingName(rest)
		return name, len(text) - len(rest) + len(name)
	}
	name = leadingName(rest[1:])
	if after := rest[1+len(name):]; strings.HasPrefix(after, "}") || strings.HasPrefix(after, ")") {
		return name, len(text) - len(after) + 1
	}
	return "", 0
}

func leadingName(text string) string {
	for i := range len(text) {
		if !IsNameByte(text[i]) {
			return text[:i]
		}
	}
	return text
}

// IsNameByte reports whether c may be in the name of a variable.
func IsNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// NameWords splits an identifier or an expression, such as USE_ROCM or isHip, into words in lower case.
func NameWords(text string) (words []string) {
	text = strings.ReplaceAll(text, "ROCm", "Rocm")
	start := 0
	for i := range len(text) + 1 {
		separator := i == len(text) || text[i] == '_' || !IsNameByte(text[i])
		if separator || i > 0 && 'A' <= text[i] && text[i] <= 'Z' && text[i-1] >= 'a' {
			if i > start {
				words = append(words, strings.ToLower(text[start:i]))
			}
			if start = i; separator {
				start++
			}
		}
	}
	return words
}
