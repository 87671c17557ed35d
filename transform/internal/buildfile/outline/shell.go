package outline

import (
	"bytes"

	"github.com/smacker/go-tree-sitter/bash"
)

// shell parses a script, which may be a part of a file in another language.
func (p *parser) shell(script *excerpt) *Node {
	// The grammar fails on [ a \< b ], so it is shown another operator of the same length. The node still spans the real one.
	for _, escaped := range []string{` \< `, ` \> `} {
		script.text = bytes.ReplaceAll(script.text, []byte(escaped), []byte(" != "))
	}
	return p.parseTree(bash.GetLanguage(), script)
}
