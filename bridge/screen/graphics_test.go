package screen

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func graphics(keys string, data []byte) string {
	return "\x1b_G" + keys + ";" + base64.StdEncoding.EncodeToString(data) + "\x1b\\"
}

func deflated(data []byte) []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

// red is 20 by 40 pixels, which is 2 by 2 cells on a pictured screen.
var red = bytes.Repeat([]byte{0xff, 0, 0}, 20*40)

func showRed(keys string) string { return graphics("a=T,f=24,s=20,v=40"+keys, red) }

func pictured(text string) (*Screen, string) {
	s := New(20, 6, 100)
	s.SetCellSize(10, 20)
	var replies string
	for _, e := range feed(s, csi(text)) {
		replies += strings.NewReplacer("\x1b_G", "", "\x1b\\", "").Replace(e.Data)
	}
	return s, replies
}

func places(s *Screen, top *Pos) string {
	var f Frame
	var all []string
	s.Snapshot(&f, top)
	for _, p := range f.Pictures {
		all = append(all, fmt.Sprintf("%gx%g@%g,%g", p.W, p.H, p.X, p.Y))
	}
	return strings.Join(all, " ")
}

func TestGraphicsCommands(t *testing.T) {
	send := graphics("i=7,q=1,f=24,s=20,v=40", red)
	for _, c := range []struct{ name, in, places, reply string }{
		{"at the cursor", "\nab" + showRed(""), "2x2@2,1", ""},
		{"the cursor follows", showRed("") + showRed(",C=1") + showRed(""), "2x2@0,0 2x2@2,1 2x2@2,1", ""},
		{"scaled, keeping its shape", showRed(",c=4,C=1") + showRed(",r=1,C=1") + showRed(",c=3,r=5"), "4x4@0,0 1x1@0,0 3x5@0,0", ""},
		{"a part, moved within its cell", showRed(",x=10,h=20,X=5"), "1x1@0.5,0", ""},
		{"by depth", showRed(",c=1,C=1") + showRed(",z=-1"), "2x2@0,0 1x1@0,0", ""},
		{"scrolls", showRed("") + "\n\n\n\n\n", "2x2@0,-1", ""},
		{"a query keeps nothing", graphics("a=q,i=31,f=24,s=1,v=1", red[:3]) + graphics("a=p,i=31", nil), "", "i=31;OKi=31;" + errNoPicture.Error()},
		{"sent, then placed and moved", send + graphics("a=p,i=7,p=1,q=2", nil) + graphics("a=p,i=7,p=1", nil), "2x2@2,1", "i=7,p=1;OK"},
		{"by number", graphics("I=5,f=24,s=20,v=40", red) + graphics("a=p,I=5,q=1", nil), "2x2@0,0", "i=1,I=5;OK"},
		{"sent again", showRed(",i=7,q=1") + send, "", ""},
		{"in parts", graphics("a=T,i=1,f=24,s=20,v=40,m=1", red[:900]) + graphics("m=1", red[900:]) + graphics("m=0", nil), "2x2@0,0", "i=1;OK"},
		{"after a sender that was cut off", graphics("a=T,f=24,s=20,v=40,m=1", red[:900]) + showRed(""), "2x2@0,0", ""},
		{"deflated", graphics("a=T,f=24,s=20,v=40,o=z", deflated(red)), "2x2@0,0", ""},
		{"too short", graphics("a=T,i=1,f=24,s=20,v=40", red[3:]), "", "i=1;" + errBadData.Error()},
		{"too large", graphics("a=T,i=1,s=60000,v=60000", red), "", "i=1;" + errTooLarge.Error()},
		{"no file is read", graphics("a=T,i=1,f=100,t=f", []byte("picture.png")), "", "i=1;" + errNotDirect.Error()},
		{"deleted, and placed again", showRed(",i=7,q=1") + graphics("a=d", nil) + graphics("a=p,i=7,q=1", nil), "2x2@2,1", ""},
		{"freed", showRed(",i=7,q=1") + graphics("a=d,d=I,i=7", nil) + graphics("a=p,i=7", nil), "", "i=7;" + errNoPicture.Error()},
		{"deleted by cell", showRed("") + showRed("") + graphics("a=d,d=p,x=1,y=1", nil), "2x2@2,1", ""},
		{"cleared", showRed("") + "{2J}", "", ""},
		{"under the alternate screen", showRed("") + "{?1049h}" + showRed(",c=1") + "{?1049l}", "2x2@0,0", ""},
		{"on the alternate screen", "{?1049h}" + showRed("") + "{?1049l}{?1049h}\n\n" + showRed(",c=1") + "{S}", "1x1@0,1", ""},
		{"sizes", "{14t}{16t}", "", "\x1b[4;120;200t\x1b[6;20;10t"},
	} {
		s, reply := pictured(c.in)
		equal(t, c.name, places(s, nil), c.places)
		equal(t, c.name+", reply", reply, c.reply)
	}
}

func TestAPictureKeepsItsLineAndItsPixels(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 20, 40))
	img.Set(3, 4, color.White)
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	s, _ := pictured("0123456789abcde\r\n" + graphics("a=T,f=100", file.Bytes()) + "\r\n" + showRed("") + strings.Repeat("\r\nx", 20))
	s.Resize(10, 6)
	equal(t, "live", places(s, nil), "")
	equal(t, "scrolled back", places(s, &Pos{}), "2x2@0,2 2x2@0,4")
	equal(t, "PNG", s.Pixels(1).Image().At(3, 4), img.At(3, 4))
	equal[color.Color](t, "RGB", s.Pixels(2).Image().At(19, 39), color.NRGBA{R: 0xff, A: 0xff})
}

func TestPicturesStayWithinTheirMemory(t *testing.T) {
	big := graphics("a=T,s=2048,v=2048,o=z,r=1", deflated(make([]byte, 16<<20)))
	s, _ := pictured(strings.Repeat(big+"\r\n", 5))
	equal(t, "the newest four", places(s, nil), "2x1@0,1 2x1@0,2 2x1@0,3 2x1@0,4")
	equal(t, "the oldest", s.Pixels(1).Image(), nil)
	_, reply := pictured(graphics("i=1,s=1,v=1,o=z", deflated(make([]byte, maxPicture+9))))
	equal(t, "one that inflates", reply, "i=1;"+errTooLarge.Error())
}

func FuzzGraphics(f *testing.F) {
	f.Add("a=T,f=24,s=1,v=1,i=1,c=4294967295,X=9;AAAA", "a=d,d=R,x=1,y=9")
	f.Add("a=T,s=4294967295,v=4294967295,m=1;AA", "m=0;AA==")
	f.Fuzz(func(_ *testing.T, first, second string) {
		s, _ := pictured("\x1b_G" + first + "\x1b\\\x1b_G" + second + "\x1b\\")
		places(s, nil)
		s.Pixels(1).Image()
	})
}
