package tables

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// script is what one release's hipify-perl replaces.
type script struct {
	release      rules.Version
	standard     map[string]string
	experimental map[string]string // only with its option --experimental
}

var substitution = regexp.MustCompile(`(?m)^\s*subst\("([^"]+)", "([^"]*)", "\w+"\);`)

func readScripts(inputs []input) (scripts []script, err error) {
	for _, in := range inputs {
		text, err := os.ReadFile(in.path)
		if err != nil {
			return nil, err
		}
		s := script{in.release, substitutions(string(text), "simpleSubstitutions"), substitutions(string(text), "experimentalSubstitutions")}
		if len(s.standard) == 0 {
			return nil, fmt.Errorf("%s has no calls of subst in simpleSubstitutions; is it a hipify-perl?", in.path)
		}
		scripts = append(scripts, s)
	}
	slices.SortFunc(scripts, func(a, b script) int { return cmp.Compare(a.release, b.release) })
	return scripts, nil
}

func substitutions(text, routine string) map[string]string {
	_, body, _ := strings.Cut(text, "\nsub "+routine+" {")
	body, _, _ = strings.Cut(body, "\n}")
	table := map[string]string{}
	for _, match := range substitution.FindAllStringSubmatch(strings.ReplaceAll(body, `\/`, "/"), -1) {
		if _, replaced := table[match[1]]; !replaced && match[1] != match[2] {
			table[match[1]] = match[2]
		}
	}
	return table
}

func (s script) replacement(key string) *string {
	if text, ok := s.standard[key]; ok {
		return &text
	}
	return nil
}

// updatePerl takes over the newest script, and notes where the one before it differs.
func (u *updater) updatePerl() {
	newest := u.scripts[len(u.scripts)-1]
	for _, key := range slices.Concat(sortedKeys(u.converters.entries), sortedKeys(newest.standard)) {
		entry := u.converters.entries[key]
		entry.Perl = newest.replacement(key)
		if u.converters.entries[key] = entry; entry == (replacements{}) {
			delete(u.converters.entries, key)
		}
	}
	for n, earlier := range u.scripts[:len(u.scripts)-1] {
		for _, key := range slices.Concat(sortedKeys(earlier.standard), sortedKeys(u.scripts[n+1].standard)) {
			was, replaced := earlier.standard[key]
			if next, replaces := u.scripts[n+1].standard[key]; was != next || replaced != replaces {
				u.earlierPerl.entries[key] = rules.EarlierPerl{Before: releaseAfter(earlier.release), Replacement: earlier.replacement(key)}
			}
		}
	}
}
