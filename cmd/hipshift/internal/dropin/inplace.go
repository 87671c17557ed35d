package dropin

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/cmd/hipshift/internal/output"
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/hipify"
)

// replace is -inplace. hipify-perl converts FILE.prehip where there is one, and so loses later
// edits to FILE. Here the input is always FILE, and no backup is ever overwritten.
func (r *perlRun) replace(set *rules.Set, file string, original, converted []byte) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	first, err := os.Stat(file + output.BackupSuffix)
	backedUp := err == nil
	if backedUp && first.ModTime().After(info.ModTime()) && !r.convertsTo(set, file, converted) {
		fmt.Fprintf(r.stderr, "  %s:1: warning: %[1]s%s is newer, but only %[1]s is converted; make your edits there\n", format.Escape(file), output.BackupSuffix)
	}
	// Builds delete the backups by name, so even an unchanged file gets its first.
	if backedUp && bytes.Equal(original, converted) {
		return nil
	}
	if err := backUp(file, original, info.Mode().Perm()); err != nil {
		return err
	}
	_, err = output.WriteFile(file, converted, info.Mode().Perm())
	return err
}

// convertsTo reports whether a file's first backup gives this result.
func (r *perlRun) convertsTo(set *rules.Set, file string, converted []byte) bool {
	content, err := os.ReadFile(file + output.BackupSuffix)
	if err != nil {
		return false
	}
	result, err := hipify.Perl(r.PerlOptions, set, file, content)
	return err == nil && bytes.Equal(result.Content, converted)
}

// backUp keeps content as FILE.prehip, FILE.2.prehip and so on, unless one of them has it.
func backUp(file string, content []byte, mode fs.FileMode) error {
	backup := file + output.BackupSuffix
	for n := 2; ; n++ {
		kept, err := os.ReadFile(backup)
		if errors.Is(err, fs.ErrNotExist) {
			_, err = output.WriteFile(backup, content, mode)
			return err
		}
		if err != nil || bytes.Equal(kept, content) {
			return err
		}
		backup = fmt.Sprintf("%s.%d%s", file, n, output.BackupSuffix)
	}
}
