package menufile_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tillbox/tillbox/shared/menu"
)

// formatted is a number under a format.
type formatted struct {
	value  float64
	format string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fill(t *testing.T, book *excelize.File, sheet string, rows ...[]any) *excelize.File {
	_, err := book.NewSheet(sheet)
	must(t, err)
	for y, row := range rows {
		for x, value := range row {
			cell := fmt.Sprintf("%c%d", 'A'+x, y+1)
			if f, ok := value.(formatted); ok {
				style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &f.format})
				must(t, errors.Join(err, book.SetCellStyle(sheet, cell, cell, style)))
				value = f.value
			}
			must(t, book.SetCellValue(sheet, cell, value))
		}
	}
	return book
}

func saved(t *testing.T, book *excelize.File) string {
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.String()
}

func TestReadsAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	fill(t, book, "Sheet1", []any{"Read me"})
	fill(t, book, "菜单", []any{"菜单"}, nil, []any{"分类", "编码", "名称", "价格", "税率"},
		[]any{"面", formatted{7, "000"}, "a", formatted{38.5, `"¥"#,##0`}, formatted{0.07, "0%"}},
		[]any{nil, formatted{6901234567892, "0.00E+00"}, "b", 0.30000000000000004, 6},
		[]any{nil, 9, "c", formatted{1280, "#,##0"}, nil, "a side note"},
	)
	must(t, book.MergeCell("菜单", "A4", "A5"))
	plan := yuan.takes(t, saved(t, fill(t, book, "Last year", []any{"code", "name", "price"}, []any{1, "old", 1})))
	equal(t, plan.Next.Items(), []menu.Item{
		{Code: "007", Name: "a", Price: 3850, Tax: 7_0000, Category: "面", Station: menu.Kitchen},
		{Code: "6901234567892", Name: "b", Price: 30, Tax: 6_0000, Category: "面", Station: menu.Kitchen},
		{Code: "9", Name: "c", Price: 128000, Station: menu.Kitchen},
	})
	equal(t, append(plan.Summary().IgnoredColumns, plan.Summary().IgnoredSheets...), []string{"F", "Last year"})
}

func TestADateIsNoPrice(t *testing.T) {
	for _, format := range []string{"d-mmm", "dd.mm.yyyy", "dd. mmm", "m/d/yy", `m"月"d"日"`} {
		book := fill(t, excelize.NewFile(), "Sheet1", []any{"code", "name", "price"}, nil, []any{1, "a", formatted{45415, format}})
		yuan.refuses(t, saved(t, book), "Row 3, price")
	}
}

func TestUnzippingIsBounded(t *testing.T) {
	sound := saved(t, fill(t, excelize.NewFile(), "Sheet1", []any{"code", "name", "price"}))
	yuan.takes(t, sound)
	parts, err := zip.NewReader(bytes.NewReader([]byte(sound)), int64(len(sound)))
	must(t, err)
	var swollen bytes.Buffer
	archive := zip.NewWriter(&swollen)
	for _, part := range parts.File {
		must(t, archive.Copy(part))
	}
	padding, err := archive.Create("xl/media/padding.bin")
	must(t, err)
	_, err = padding.Write(make([]byte, 65<<20))
	must(t, errors.Join(err, archive.Close()))
	yuan.refuses(t, swollen.String(), "over 64 MiB")
}
