// Text to cells, and digits to doubles, correctly rounded. Whatever is not a plain number is left to Python as NaN.
#include "loops.h"

// Every power of ten that a double holds exactly.
static const double TENS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                              1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
#define NOT_PLAIN __builtin_nan("")

INLINE double upper_half(double x) { return x * 134217729.0 - (x * 134217729.0 - x); }

// digits / ten for more digits than a double holds: Dekker's exact product gives the remainder.
INLINE double long_quotient(uint64_t digits, double ten) {
  double high = (double)digits, low = (double)(int64_t)(digits - (uint64_t)high);
  double q = high / ten, qh = upper_half(q), ql = q - qh, th = upper_half(ten), tl = ten - th;
  double rest = (high - q * ten - (qh * th - q * ten + qh * tl + ql * th + ql * tl) + low) / ten;
  return q + rest * 0.999999 == q + rest * 1.000001 ? q + rest : NOT_PLAIN;  // Too near a tie to call.
}

// Adds as many digits as fit, and counts them.
INLINE int read_digits(const uint8_t **at, const uint8_t *stop, uint64_t *digits) {
  const uint8_t *start = *at;
  for (; *at < stop && (uint8_t)(**at - '0') < 10 && *digits < 1000000000000000000u; ++*at)
    *digits = *digits * 10 + (**at - '0');
  return (int)(*at - start);
}

INLINE double plain_number(const uint8_t *at, const uint8_t *stop, Size mark) {
  while (at < stop && *at == ' ') at++;
  if (at == stop) return NOT_PLAIN;
  double sign = 1 - 2 * (*at == '-');  // Without a branch, as signs are too random to predict.
  at += (*at == '-') | (*at == '+');
  uint64_t digits = 0;
  int seen = read_digits(&at, stop, &digits), power = 0, exponent = 0;
  if (at < stop && *at == mark) at++, power = -read_digits(&at, stop, &digits);
  seen -= power;
  if (stop - at > 2 && (*at | 32) == 'e' && (at[1] == '-' || at[1] == '+')) {
    int direction = at[1] == '-' ? -1 : 1;
    for (at += 2; at < stop && *at >= '0' && *at <= '9' && exponent < 999; at++) exponent = exponent * 10 + (*at - '0');
    power += direction * exponent;
  }
  if (!seen || at < stop || power < -22 || power > 22) return NOT_PLAIN;
  if (digits >> 53) return power > 0 ? NOT_PLAIN : sign * long_quotient(digits, TENS[-power]);
  return sign * (power < 0 ? (double)(int64_t)digits / TENS[-power] : (double)(int64_t)digits * TENS[power]);
}

KERNEL(void, plain_numbers, const uint8_t *text OF(size), const int64_t *starts OF(n), const int64_t *stops OF(n),
       double *values OF(n), Size size, Size n, Size mark) {
  for (Size i = 0; i < n; i++)
    values[i] = starts[i] >= 0 && starts[i] < stops[i] && stops[i] <= size
                    ? plain_number(text + starts[i], text + stops[i], mark) : NOT_PLAIN;
}

// Replaces each cell by a 64-bit hash of its bytes.
KERNEL(void, hash_cells, const uint8_t *text OF(size), const int64_t *starts OF(n), const int64_t *stops OF(n),
       int64_t *hashes OF(n), Size size, Size n) {
  for (Size i = 0; i < n; i++) {
    uint64_t hash = 0x2545F4914F6CDD1Du;
    for (int64_t at = starts[i] < 0 ? size : starts[i]; at < stops[i] && at < size; at++)
      hash = (hash ^ hash >> 32 ^ text[at]) * 0x9E3779B97F4A7C15u;
    hashes[i] = (int64_t)hash;
  }
}

// Numbers the distinct keys in order of first appearance, and counts them, or gives -1 once they fill half
// of the slots. Those are a power of two in all, and each is zeros, or a key and its number plus one.
KERNEL(Size, distinct_keys, const int64_t *keys OF(n), int64_t *slots OF(m, 2), int64_t *firsts OF(n),
       int64_t *codes OF(n), Size n, Size m) {
#define SLOT(key) (Size)((((uint64_t)(key) ^ (uint64_t)(key) >> 32) * 0x9E3779B97F4A7C15u) >> 33 & (uint64_t)(m - 1))
  Size count = 0;
  for (Size i = 0; i < n; i++) {
    if (2 * count >= m) return -1;
    if (i + 16 < n) __builtin_prefetch(slots + 2 * SLOT(keys[i + 16]));
    Size at = SLOT(keys[i]);
    while (slots[2 * at + 1] && slots[2 * at] != keys[i]) at = (at + 1) & (m - 1);
    if (!slots[2 * at + 1]) firsts[count] = i, slots[2 * at] = keys[i], slots[2 * at + 1] = ++count;
    codes[i] = slots[2 * at + 1] - 1;
  }
  return count;
}

// The fields of dates, into zeros: three of the day as they are written, with a month's name as minus its
// number, and then the hour, the minute and the second.
KERNEL(void, date_fields, const uint8_t *text OF(size), const int64_t *starts OF(n), const int64_t *stops OF(n),
       int32_t *fields OF(6, n), Size size, Size n) {
  static const char MONTHS[] = "janfebmaraprmayjunjulaugsepoctnovdec";
  for (Size i = 0; i < n; i++) {
    const uint8_t *at = text + starts[i], *stop = starts[i] < 0 || stops[i] > size ? at : text + stops[i];
    for (Size place = 0; at < stop;) {
      uint64_t digits = 0;
      if (read_digits(&at, stop, &digits)) {
        if (place < 3 && at < stop && *at == ':') place = 3;
        if (place < 6) fields[place++ * n + i] = digits < 10000 ? (int32_t)digits : 10000;
        continue;
      }
      for (int month = 0; month < 12 && place < 3 && stop - at > 2 && *at > '9'; month++) {
        const char *name = MONTHS + 3 * month;
        if ((at[0] | 32) == name[0] && (at[1] | 32) == name[1] && (at[2] | 32) == name[2])
          fields[place++ * n + i] = -1 - month;
      }
      if (place > 3 && stop - at > 1 && (at[1] | 32) == 'm' && ((*at | 32) == 'a' || (*at | 32) == 'p'))
        fields[3 * n + i] = fields[3 * n + i] % 12 + 12 * ((*at | 32) == 'p');
      at++;
    }
  }
}

// A space as the separator stands for any run of spaces and tabs.
INLINE int is_gap(uint8_t byte, Size separator) { return separator == ' ' && (byte == ' ' || byte == '\t'); }
INLINE int ends_line(uint8_t byte) { return byte == '\n' || byte == '\r'; }
INLINE int ends_cell(uint8_t byte, Size separator) { return byte == separator || ends_line(byte) || is_gap(byte, separator); }

// The first of the next 16 bytes that could end a cell. Without a branch, as cells' lengths vary.
INLINE Size past_word(const uint8_t *text, Size at, Size size, Size separator) {
  typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1), may_alias));
  if (size - at < 16) return at;
  Bytes bytes = *(const Bytes *)(text + at);
  Mask hits = (Mask)((bytes <= ' ') | (bytes == (uint8_t)separator));
  return at + (__builtin_ctzg((uint64_t)hits[0], 64) + !hits[0] * __builtin_ctzg((uint64_t)hits[1], 64)) / 8;
}

// Splits the text from `at`, which is on that `line`, until there is no more room.
// `cells` gets each one's start and stop, and `rows` the count of cells at each one's end and the line after it.
// Quotes are taken off in `copy`, unless more follows them, as in `"Best" buy`. `reached` gets the new `at`
// and `line`, and the counts of cells and rows. Gives the line of a quote that is never closed, or else 0.
KERNEL(Size, split_cells, const uint8_t *text OF(size), uint8_t *copy OF(copied), int64_t *cells OF(2, room),
       int64_t *rows OF(2, room), int64_t *reached OF(4), Size size, Size copied, Size room, Size at UP_TO(size),
       Size line, Size separator) {
#define BYTE(at) ((at) < size ? text[at] : '\n')
  Size count = 0, ended = 0;
  for (; at <= size && count < room; at++) {
    while (is_gap(BYTE(at), separator)) at++;
    Size start = at, stop = -1, first_line = line;
    while (BYTE(at) == ' ') at++;
    if (BYTE(at) == '"' && copied == size) {
      Size open = at++;
      for (; BYTE(at) != '"' || (at++, BYTE(at) == '"'); at++) {
        if (at >= size) return first_line;
        line += text[at] == '\n' || (text[at] == '\r' && BYTE(at + 1) != '\n');
      }
      Size close = at - 1;
      while (BYTE(at) == ' ' && separator != ' ') at++;
      if (ends_cell(BYTE(at), separator)) {
        start = stop = open + 1;
        for (Size from = start; from < close; from += 1 + (text[from] == '"')) copy[stop++] = text[from];
      } else if (line > first_line) return first_line;
    }
    at = past_word(text, at, size, separator);
    while (!ends_cell(BYTE(at), separator)) at++;
    cells[count] = start, cells[room + count] = stop < 0 ? at : stop, count++;
    while (is_gap(BYTE(at), separator) && ends_cell(BYTE(at + 1), separator)) at++;
    if (ends_line(BYTE(at))) {
      at += BYTE(at) == '\r' && BYTE(at + 1) == '\n';
      rows[ended] = count, rows[room + ended] = ++line, ended++;
      at += at + 1 == size;  // No row follows the last line's end.
    }
  }
  reached[0] = at, reached[1] = line, reached[2] = count, reached[3] = ended;
  return 0;
}
