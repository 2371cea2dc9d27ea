package figure

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Format is a way to write a figure.
type Format string

// The formats.
const (
	PNG Format = ".png"
	SVG Format = ".svg"
	PDF Format = ".pdf"
)

const dotsPerInch = 300

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if format != PNG && format != SVG && format != PDF {
		return "", fmt.Errorf("cannot tell the format of %q: end its name with .png, .svg or .pdf", path)
	}
	return format, nil
}

type pen struct {
	ink    color.NRGBA
	width  float64
	dashed bool
}

const dash, dashGap = 3.5, 2.0

// A surface is a page in one format.
type surface interface {
	stroke(pen, []point)
	fill(color.NRGBA, []point)
	// text starts a caption's baseline at a point.
	text(caption, point)
	write(io.Writer) error
}

// Write draws the figure to w.
func (f *Figure) Write(w io.Writer, format Format) error {
	width, height := f.size()
	var s surface
	switch format {
	case PDF:
		s = newPDF(width, height)
	case SVG:
		page := vgsvg.New(vg.Length(width), vg.Length(height))
		s = svgPage{canvas{page}, page, &strings.Builder{}}
	default:
		page := vgimg.NewWith(vgimg.UseWH(vg.Length(width), vg.Length(height)), vgimg.UseDPI(dotsPerInch))
		s = pngPage{canvas{page}, page}
	}
	if err := f.draw(s, width, height); err != nil {
		return err
	}
	return s.write(w)
}

type canvas struct{ vg.Canvas }

func (p point) vg() vg.Point { return vg.Point{X: vg.Length(p.x), Y: vg.Length(p.y)} }

func pathOf(points []point) (path vg.Path) {
	path.Move(points[0].vg())
	for _, p := range points[1:] {
		path.Line(p.vg())
	}
	return path
}

func (c canvas) stroke(p pen, line []point) {
	c.SetColor(p.ink)
	c.SetLineWidth(vg.Length(p.width))
	if c.SetLineDash(nil, 0); p.dashed {
		c.SetLineDash([]vg.Length{dash, dashGap}, 0)
	}
	c.Stroke(pathOf(line))
}

func (c canvas) fill(ink color.NRGBA, corners []point) {
	path := pathOf(corners)
	path.Close()
	c.SetColor(ink)
	c.Fill(path)
}

func (c canvas) text(t caption, at point) {
	c.Push()
	defer c.Pop()
	c.SetColor(black)
	if c.Translate(at.vg()); t.upright {
		c.Rotate(math.Pi / 2)
	}
	c.FillString(faceOf(t.size), vg.Point{}, t.text)
}

type pngPage struct {
	canvas
	page *vgimg.Canvas
}

// write adds the resolution, so that a word processor gives the figure its true size.
func (p pngPage) write(w io.Writer) error {
	const headerBytes, dotsPerMetre = 33, dotsPerInch * 10000 / 254
	var file bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: p.page}).WriteTo(&file); err != nil {
		return err
	}
	side := binary.BigEndian.AppendUint32(nil, dotsPerMetre)
	chunk := slices.Concat([]byte("\x00\x00\x00\x09pHYs"), side, side, []byte{1})
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	_, err := w.Write(slices.Insert(file.Bytes(), headerBytes, chunk...))
	return err
}

type svgPage struct {
	canvas
	page    *vgsvg.Canvas
	letters *strings.Builder // all the text
}

func (p svgPage) text(t caption, at point) {
	p.letters.WriteString(t.text)
	p.canvas.text(t, at)
}

// write names the fonts of the same widths, for editors, and embeds ours, for browsers.
func (p svgPage) write(w io.Writer) error {
	var file bytes.Buffer
	if _, err := p.page.WriteTo(&file); err != nil {
		return err
	}
	text := strings.ReplaceAll(file.String(), `"font-family:Liberation Sans;`, `"font-family:'Liberation Sans',Arial,Helvetica,sans-serif;`)
	subset := fpdf.UTF8CutFont(slices.Clone(liberationsansregular.TTF), p.letters.String())
	style := `<style>path{stroke-linejoin:round}@font-face{font-family:'Liberation Sans';src:url(data:font/ttf;base64,` +
		base64.StdEncoding.EncodeToString(subset) + ")}</style>\n"
	end := strings.LastIndex(text, "</svg>")
	_, err := io.WriteString(w, text[:end]+style+text[end:])
	return err
}

// A pdfPage uses fpdf itself, since gonum's canvas over it garbles all but ASCII
// and stamps the file with the time.
type pdfPage struct {
	*fpdf.Fpdf
	height float64
}

func newPDF(width, height float64) pdfPage {
	p := pdfPage{fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}}), height}
	p.SetCatalogSort(true)
	p.SetCreationDate(time.Unix(0, 0).UTC())
	p.SetModificationDate(time.Unix(0, 0).UTC())
	p.AddUTF8FontFromBytes("LiberationSans", "", slices.Clone(liberationsansregular.TTF)) // it writes into what it is given
	p.AddPage()
	p.SetLineJoinStyle("round")
	p.SetTextColor(int(black.R), int(black.G), int(black.B))
	return p
}

func (p pdfPage) path(ink color.NRGBA, points []point, operator string) {
	p.SetAlpha(float64(ink.A)/255, "Normal")
	p.MoveTo(points[0].x, p.height-points[0].y)
	for _, next := range points[1:] {
		p.LineTo(next.x, p.height-next.y)
	}
	p.DrawPath(operator)
}

func (p pdfPage) stroke(with pen, line []point) {
	p.SetDrawColor(int(with.ink.R), int(with.ink.G), int(with.ink.B))
	p.SetLineWidth(with.width)
	if p.SetDashPattern(nil, 0); with.dashed {
		p.SetDashPattern([]float64{dash, dashGap}, 0)
	}
	p.path(with.ink, line, "D")
}

func (p pdfPage) fill(ink color.NRGBA, corners []point) {
	p.SetFillColor(int(ink.R), int(ink.G), int(ink.B))
	p.path(ink, corners, "F")
}

func (p pdfPage) text(t caption, at point) {
	p.SetAlpha(1, "Normal")
	p.SetFont("LiberationSans", "", t.size)
	p.TransformBegin()
	if t.upright {
		p.TransformRotate(90, at.x, p.height-at.y)
	}
	p.Text(at.x, p.height-at.y, t.text)
	p.TransformEnd()
}

func (p pdfPage) write(w io.Writer) error { return p.Output(w) }
