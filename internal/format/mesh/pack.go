package mesh

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
)

// Pack puts the buffers that a glTF file keeps in other files into it, and returns
// any other content as it is. A buffer can be any bytes, which would then travel in
// logs, so none is read from outside the file's own folder.
func Pack(content []byte, beside func(name string) ([]byte, error)) ([]byte, error) {
	if !strings.HasPrefix(strings.TrimSpace(text.Head(content)), "{") {
		return content, nil
	}
	var d struct {
		Buffers []struct{ URI json.RawMessage }
	}
	s, _ := text.Decode(content)
	_ = json.Unmarshal([]byte(s), &d) // reading says what is wrong
	for i, b := range d.Buffers {
		var uri string
		if json.Unmarshal(b.URI, &uri) != nil || uri == "" || strings.HasPrefix(uri, "data:") || !strings.Contains(s, string(b.URI)) {
			continue
		}
		name, err := url.PathUnescape(uri)
		if err != nil {
			name = uri
		}
		if name = path.Clean(name); !fs.ValidPath(name) || strings.ContainsAny(name, `:\`) {
			return nil, fmt.Errorf("buffers[%d] is in %.60q, outside the file's folder: move it there, or export the mesh as .glb", i, uri)
		}
		data, err := beside(name)
		if err != nil {
			return nil, fmt.Errorf("buffers[%d]: %w", i, err)
		}
		if len(s)+len(data)*strings.Count(s, string(b.URI)) > 1<<29 {
			return nil, fmt.Errorf("buffers[%d] brings the mesh to over 512 MiB: simplify it", i)
		}
		s = strings.ReplaceAll(s, string(b.URI), `"data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(data)+`"`)
		content = []byte(s)
	}
	return content, nil
}
