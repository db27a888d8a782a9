//! Markdown tables, as docs/performance.md holds them.

/// Prints a table and the blank line after it.
pub fn print(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("| {} |", header.join(" | "));
    println!("|{}", "---|".repeat(header.len()));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}
