package transform

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// report gathers a run's findings, as the configuration and the comments in the files leave them.
type report struct {
	*workspace
	findings []source.Finding
	summary  Summary
}

// addFile adds what a judge found in a file. With unused, it also reports comments that suppress nothing.
func (r *report) addFile(j *confirm.Judge, file *units.File, unused bool) {
	if refusal := file.Refusal; refusal != nil && j.Reached(file) && isSystemFailure(refusal.Cause) {
		r.summary.Unreadable++
	}
	kept := r.filter(j.Findings(file), &file.Suppressions, func(line int) bool { return unused && j.SurelyReads(file, line) })
	r.findings = append(r.findings, j.Condense(kept)...)
}

// addUnreadable adds a file or folder that was passed over.
func (r *report) addUnreadable(path string, cause error, severity source.Severity) {
	if pathError := new(fs.PathError); errors.As(cause, &pathError) {
		cause = pathError.Err
	}
	if isSystemFailure(cause) {
		r.summary.Unreadable++
	}
	finding := lint.Refused(&units.Refusal{Cause: cause, Place: (&source.File{Path: path}).Place(source.Span{})})
	finding.Severity = severity
	r.findings = append(r.findings, r.filter([]source.Finding{finding}, &source.Suppressions{}, nil)...)
}

func isSystemFailure(err error) bool { return errors.As(err, new(syscall.Errno)) }

// filter applies a file's suppressions, and the configured severities.
func (r *report) filter(findings []source.Finding, suppressions *source.Suppressions, judged func(line int) bool) []source.Finding {
	total := len(findings)
	findings, unused := suppressions.Filter(findings)
	r.summary.Suppressed += total - len(findings)
	for _, ignore := range unused {
		named := len(ignore.Rules)
		ignore.Rules = slices.DeleteFunc(ignore.Rules, func(rule string) bool { return r.config.Severity[rule] == source.Off })
		if judged(ignore.Target) && (len(ignore.Rules) > 0 || named == 0) {
			findings = append(findings, lint.Unused(ignore, ruleNames()))
		}
	}
	for n := range findings {
		findings[n].Severity = cmp.Or(r.config.Severity[findings[n].Rule.Name], findings[n].Severity)
	}
	return slices.DeleteFunc(findings, func(f source.Finding) bool { return f.Severity == source.Off })
}

// identity is what stays of a finding when its line moves or is indented anew.
func identity(f source.Finding) string {
	return f.Rule.Name + "\x00" + cmp.Or(f.Cause, strings.Join(strings.Fields(f.Excerpt), ""))
}

func (r *report) result() *Result {
	slices.SortStableFunc(r.findings, func(a, b source.Finding) int {
		if a.Path != b.Path {
			return cmp.Compare(r.display(a.Path), r.display(b.Path))
		}
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Rule.Name, b.Rule.Name))
	})
	result := &Result{Findings: make([]Finding, 0, len(r.findings)), Summary: r.summary}
	repeats := map[string]int{}
	for _, f := range r.findings {
		key := r.tree.Rel(f.Path) + "\x00" + identity(f)
		repeats[key]++
		digest := sha256.Sum256(fmt.Append(nil, key, repeats[key]))
		finding := Finding{
			Rule: f.Rule.Name, Severity: Severity(f.Severity), Path: r.display(f.Path),
			Line: f.Line, Column: f.Column, EndLine: f.EndLine, EndColumn: f.EndColumn,
			Message: f.Message, Help: f.Help, Excerpt: f.Excerpt, ExcerptColumn: f.ExcerptColumn,
			Fixable: len(f.Fix) > 0, Library: f.Library, Fingerprint: hex.EncodeToString(digest[:16]),
			Chain: make([]Link, len(f.Chain)),
		}
		for n, link := range f.Chain {
			finding.Chain[n] = Link{r.display(link.Path), link.Line}
		}
		if result.Findings = append(result.Findings, finding); finding.Severity == SeverityError {
			result.Summary.Errors++
		} else {
			result.Summary.Warnings++
		}
	}
	return result
}
