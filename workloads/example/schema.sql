-- Each table's rows are in data/<table>.csv. The experiment's datasets say how they are stored.
CREATE TABLE books (id INT, title STRING, shelf STRING, price DECIMAL(6,2));
CREATE TABLE loans (book_id INT, reader STRING, lent DATE, returned DATE);
