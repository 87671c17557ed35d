package infer

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cover returns few globs that match all of chosen and none of kept: whole folders where it
// can, so that files added later are covered too. Paths are relative.
func cover(chosen, kept []string, candidates func(file string) []string) []string {
	blocked := map[string]bool{}
	for _, file := range kept {
		for _, glob := range candidates(file) {
			blocked[glob] = true
		}
	}
	members := map[string][]string{}
	for _, file := range chosen {
		globs := candidates(file)
		n := slices.IndexFunc(globs, func(glob string) bool { return !blocked[glob] })
		if n >= 0 {
			members[globs[n]] = append(members[globs[n]], file)
		}
	}
	var globs []string
	for glob, files := range members {
		if folder := commonFolder(files); strings.HasSuffix(glob, "/**") {
			glob = literal(folder) + "/**" // no wider than needed, or it would hide sources that are added beside these
		} else if len(files) == 1 {
			glob = literal(files[0])
		} else if strings.HasPrefix(glob, "**/") {
			glob = path.Join(literal(folder), glob)
		}
		globs = append(globs, glob)
	}
	slices.Sort(globs)
	return globs
}

// byFolder returns globs that match a file, from its outermost folder to the file alone.
func byFolder(file string) []string {
	globs := []string{literal(file), path.Join(literal(path.Dir(file)), "*"+literal(path.Ext(file)))}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		globs = append(globs, literal(dir)+"/**")
	}
	slices.Reverse(globs)
	return globs
}

// bySuffix is like byFolder, but starts with a glob for the ending of the name, since templates are named like k_template.cu.
func bySuffix(file string) []string {
	name := path.Base(file)
	if at := strings.LastIndexByte(name, '_'); at > 0 {
		return append([]string{"**/*" + literal(name[at:])}, byFolder(file)...)
	}
	return byFolder(file)
}

func commonFolder(files []string) string {
	dir := path.Dir(files[0])
	for dir != "." && slices.ContainsFunc(files, func(file string) bool { return !strings.HasPrefix(file, dir+"/") }) {
		dir = path.Dir(dir)
	}
	return dir
}

// literal returns a glob for a path. A character that globs or TOML cannot spell plainly becomes "?".
func literal(file string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`*[]{}\!`, r) || r == utf8.RuneError || !unicode.IsGraphic(r) {
			return '?'
		}
		return r
	}, file)
}
