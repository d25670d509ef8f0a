package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
)

// A menu holds the items by code. It never changes, so it needs no lock.
type menu map[string]item

type item struct {
	name           string
	price          int64 // in minor units, tax included
	taxBasisPoints int64
}

func readMenu(path string) (menu, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	header := []string{"code", "name", "price", "category", "tax"}
	if len(rows) == 0 || !slices.Equal(rows[0], header) {
		return nil, fmt.Errorf("%s: the columns must be %v", path, header)
	}

	items := menu{}
	for i, row := range rows[1:] {
		price, priceErr := hundredths(row[2])
		tax, taxErr := hundredths(row[4])
		if err := errors.Join(priceErr, taxErr); err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, i+2, err)
		}
		items[row[0]] = item{name: row[1], price: price, taxBasisPoints: tax}
	}
	return items, nil
}

func hundredths(decimal string) (int64, error) {
	value, err := strconv.ParseFloat(decimal, 64)
	return int64(math.Round(value * 100)), err
}
