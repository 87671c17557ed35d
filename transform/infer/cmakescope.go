package infer

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// item is an element of a CMake list, and whether it is there in a ROCm build.
type item struct {
	text  string
	reach reach
}

// scope is the variables of one CMake directory. A list holds what any branch puts in it.
type scope struct {
	dir       string
	variables map[string][]item
}

// longestList bounds a variable, which a file can double on every line.
const longestList = 100_000

func (s *scope) child(dir string) *scope {
	child := &scope{dir, map[string][]item{}}
	maps.Copy(child.variables, s.variables)
	child.put("CMAKE_CURRENT_SOURCE_DIR", dir)
	return child
}

func (s *scope) put(name, text string) { s.variables[name] = []item{{text, always}} }

func (s *scope) abs(file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(s.dir, file)
}

// appendExpanded replaces the variables in an argument. One with an unknown variable is left as it is.
func (s *scope) appendExpanded(items []item, argument string, r reach) []item {
	const longestText = 4096
	start := strings.LastIndex(argument, "${")
	name, after, closed := strings.Cut(argument[max(start, 0):], "}")
	values, known := s.variables[strings.TrimPrefix(name, "${")]
	if start < 0 || !closed || !known {
		for text := range strings.SplitSeq(argument, ";") {
			items = append(items, item{text, r})
		}
		return items
	}
	for _, value := range values {
		if len(items) < longestList && len(argument) < longestText && !strings.Contains(value.text, "${") {
			items = s.appendExpanded(items, argument[:start]+value.text+after, min(r, value.reach))
		}
	}
	return items
}

// assign is set(): only a branch that is certainly taken replaces what others may have set.
func (s *scope) assign(name string, items []item, r reach) {
	if r != always {
		items = slices.Concat(s.variables[name], items)
	}
	seen := map[item]bool{}
	s.variables[name] = slices.DeleteFunc(items, func(it item) bool {
		repeated := seen[it]
		seen[it] = true
		return repeated
	})
}

// list carries out the operations of list() that decide which sources are built.
func (s *scope) list(operation, name string, operands []item, r reach) {
	switch operation {
	case "APPEND", "PREPEND":
		s.assign(name, slices.Concat(s.variables[name], operands), always)
	case "REMOVE_ITEM":
		s.drop(name, r, func(text string) bool {
			return slices.ContainsFunc(operands, func(it item) bool { return it.text == text })
		})
	case "FILTER":
		if len(operands) != 3 {
			return
		}
		if pattern, err := regexp.Compile(operands[2].text); err == nil {
			s.drop(name, r, func(text string) bool { return pattern.MatchString(text) == (operands[0].text == "EXCLUDE") })
		}
	}
}

// drop marks the items of a list that a branch takes out.
func (s *scope) drop(name string, r reach, dropped func(string) bool) {
	items := slices.Clone(s.variables[name])
	for n, it := range items {
		if dropped(it.text) {
			items[n].reach = min(it.reach, -r)
		}
	}
	s.variables[name] = items
}
