int ConvertToCents(int amount) { return 100 * amount; }
