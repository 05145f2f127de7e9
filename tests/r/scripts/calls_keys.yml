money: [tax, debt]
