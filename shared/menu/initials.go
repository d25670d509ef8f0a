package menu

import (
	"strings"
	"unicode"

	"github.com/mozillazg/go-pinyin"
	"golang.org/x/text/unicode/norm"
)

// onMenus gives the initials of the characters and words that a menu reads otherwise than the dictionary's first
// reading does. A word comes before a character that it starts with.
var onMenus = strings.NewReplacer(
	"重庆", "cq", "重慶", "cq", "重阳", "cy", "双重", "sc",
	"生长", "sz", "船长", "cz", "店长", "dz", "酋长", "qz", "长", "c", "長", "c",
	"雪茄", "xj", "茄", "q",
	"参加", "cj", "参", "s", "參", "s",
	"蛤蟆", "hm", "雪蛤", "xh", "蛤", "g",
	"咖喱", "gl", "咖哩", "gl",
	"藏红", "zh", "藏香", "zx", "藏式", "zs", "西藏", "xz",
	"荸荠", "bq", "鸡枞", "jz", "粘豆", "nd", "粘米", "nm", "秘鲁", "bl", "刨冰", "bb", "牛轧", "ng",
	"调", "t", "調", "t", "厦", "x", "廈", "x", "弹", "t", "彈", "t", "豉", "c", "匙", "c", "苕", "s", "扒", "p", "蚵", "k",
)

// Initials spells a name by the first letter of each character's pinyin, keeping Latin letters and digits:
// 重庆小面 is cqxm. A name with no Chinese in it has none.
func Initials(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return ""
	}
	var initials []byte
	for _, r := range onMenus.Replace(name) {
		// The library's own first-letter style runs several regular expressions for each character.
		spelling, ok := pinyin.PinyinDict[int(r)]
		if !ok {
			spelling = string(r)
		}
		if plain := norm.NFKD.PropertiesString(spelling).Decomposition(); plain != nil {
			spelling = string(plain)
		}
		if first := unicode.ToLower(rune(spelling[0])); 'a' <= first && first <= 'z' || '0' <= first && first <= '9' {
			initials = append(initials, byte(first))
		}
	}
	return string(initials)
}
