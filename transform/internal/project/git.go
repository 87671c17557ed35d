package project

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/transform/git"
)

func askGit(dir string, args ...string) (string, error) {
	return git.Output(context.Background(), dir, args...)
}

func splitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// RepositoryOf returns the top of the git work tree around dir, or "".
func RepositoryOf(dir string) string { return git.Top(dir) }

// IsIgnored reports whether the repository around a folder ignores it, or a folder above it.
// The folder need not exist. One that has tracked files is not ignored, nor is the top of a repository.
func IsIgnored(dir string) bool {
	top := RepositoryOf(dir)
	if top == "" || top == dir {
		return false
	}
	name := "./" + Relative(top, dir) // a leading colon would mean something to git
	if !Exists(dir) {
		name += "/" // git cannot see that it is a folder
	}
	_, err := askGit(top, "check-ignore", "--quiet", name)
	return err == nil
}

// ignoredByGit returns the ignored files and folders below root. A root that is
// itself ignored, or that git cannot speak of, has none.
func ignoredByGit(root string) map[string]bool {
	ignored := map[string]bool{}
	if RepositoryOf(root) == "" {
		return ignored
	}
	output, _ := askGit(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, file := range splitNUL(output) {
		ignored[path.Join(root, file)] = true
	}
	if ignored[root] {
		return nil
	}
	return ignored
}

// Deleted returns the files that a revision has and the work tree lacks.
// Outside a repository, or before its first commit, there are none.
func (t *Tree) Deleted(revision string) (files []string) {
	if RepositoryOf(t.Root) == "" {
		return nil
	}
	output, _ := askGit(t.Root, "diff-index", "-z", "--name-only", "--relative", "--diff-filter=D", "--ignore-submodules", "--end-of-options", revision, "--")
	for _, file := range splitNUL(output) {
		if t.Find(t.Abs(file)) == "" {
			files = append(files, t.Abs(file))
		}
	}
	return files
}

// At returns the tree as a git revision has it. Only the files that differ, and that
// matter, are read from git, and the work tree is not touched.
func (t *Tree) At(revision string, matters func(file string) bool) (*Tree, error) {
	if RepositoryOf(t.Root) == "" {
		return nil, fmt.Errorf("cannot compare with %s: %s is not in a git repository", revision, t.Root)
	}
	id, err := askGit(t.Root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil && revision == "HEAD" { // the first commit is being made
		id, err = askGit(t.Root, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return nil, fmt.Errorf("git has no revision %q; a shallow clone may need a fetch", revision)
	}
	changes, err := askGit(t.Root, "diff-index", "-z", "--relative", "--ignore-submodules", strings.TrimSpace(id), "--")
	if err != nil {
		return nil, err
	}
	untracked, err := askGit(t.Root, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	overlay := map[string]*string{}
	for _, file := range splitNUL(untracked) {
		overlay[t.Abs(file)] = nil
	}
	var files, blobs []string
	for fields := splitNUL(changes); len(fields) >= 2; fields = fields[2:] {
		// Each change is ":oldmode newmode oldid newid status" and a path.
		status, file := strings.Fields(fields[0]), t.Abs(fields[1])
		switch {
		case status[0] == ":000000":
			overlay[file] = nil
		case strings.HasPrefix(status[0], ":100") && matters(file):
			files, blobs = append(files, file), append(blobs, status[2])
		}
	}
	contents, err := readBlobs(t.Root, blobs)
	for i := range contents {
		overlay[files[i]] = &contents[i]
	}
	return t.With(overlay), err
}

func readBlobs(dir string, ids []string) (contents []string, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	command := git.Command(context.Background(), dir, "cat-file", "--batch=%(objectsize)")
	command.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	output := string(printed)
	for range ids {
		header, rest, _ := strings.Cut(output, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cat-file: %s", header)
		}
		contents, output = append(contents, rest[:size]), rest[size+1:]
	}
	return contents, nil
}
