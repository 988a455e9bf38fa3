package text_test

import (
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/searchdocs/searchdocs/internal/base/text"
)

func TestLegacyEncodings(t *testing.T) {
	for _, c := range [][2]string{
		{"shift_jis", "// 窯の温度を設定します。既定値は千度です。"},
		{"shift_jis", "// 温度を返す"},
		{"shift_jis", "// テスト"},
		{"shift_jis", "// 設定"},
		{"shift_jis", "// 表示機能"},
		{"euc-jp", "// 窯の温度を設定します。既定値は千度です。"},
		{"euc-jp", "// 温度を返す"},
		{"iso-2022-jp", "// 窯の温度を設定します。"},
		{"gbk", "// 设置窑的温度，默认是一千度。"},
		{"gbk", "// 返回温度"},
		{"big5", "// 設定窯的溫度，預設是一千度。"},
		{"euc-kr", "// 가마의 온도를 설정합니다."},
		{"windows-1251", "// Задаёт температуру печи, по умолчанию тысяча градусов."},
		{"windows-1251", "// Возвращает значение"},
		{"koi8-r", "// Задает температуру печи, по умолчанию тысяча градусов."},
		{"iso-8859-7", "// Ορίζει τη θερμοκρασία του κλιβάνου για το ψήσιμο."},
		{"windows-1250", "// Nastaví teplotu pece, která se použije při výpalu, pokud není žádná jiná určena."},
		{"windows-1252", "// Règle la température du four, à défaut mille degrés."},
		{"windows-1252", "// Größe der Öfen"},
		{"windows-1252", "// Configuração padrão"},
		{"windows-1252", "// © 2004 José Muñoz – “kiln”"},
		{"windows-1252", "// Søren Ærø, Håkon"},
		{"windows-1252", "// 20 °C ± 5 µs"},
		{"windows-1252", "// ééé"},
		{"koi8-u", "# -*- coding: koi8-u -*-\n# Ґ"},
		{"shift_jis", "# coding=cp932\n# ｱ"},
		{"iso-8859-15", `<?xml version="1.0" encoding="ISO-8859-15"?><!-- 5 € -->`},
		{"shift_jis", "# coding: utf-8\n# 窯の温度を設定します。"},
	} {
		want := c[1] + "\nexport function setTemperature(degrees) {\n  return degrees;\n}\n"
		from, _ := htmlindex.Get(c[0])
		raw, err := from.NewEncoder().String(want)
		if err != nil {
			t.Fatal(c, err)
		}
		if got, _ := text.Decode([]byte(raw)); string(got) != want {
			t.Errorf("%s: %q was read as %q", c[0], c[1], text.Lines(string(got))[0])
		}
	}
}
