-- SPDX-License-Identifier: GPL-2.0-or-later
-- One round: fill a table, index it, join, group, change and drop it.

CREATE TABLE orders (id INTEGER PRIMARY KEY, customer, amount, note);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
    INSERT INTO orders
    SELECT i, i * 7919 % 701, i * 104729 % 1000, hex(i * 31) FROM n;
CREATE INDEX by_customer ON orders (customer, amount);
SELECT count(*), sum(a.amount) FROM orders a JOIN orders b USING (customer);
SELECT customer, max(note) FROM orders GROUP BY 1 ORDER BY sum(amount) LIMIT 3;
UPDATE orders SET amount = amount + 1 WHERE note LIKE '%33%';
DROP TABLE orders;
