// Decodes Manchester code from the distances between rising edges. Falling edges are too slow on
// this bus to be timed.
`timescale 1ns / 1ns

module receiver (
    input  wire       clk,   // 12 cycles to a quarter of a bit slot
    input  wire       line,
    output reg  [7:0] data,
    output reg        valid  // for one cycle
);
    localparam [6:0] QUARTER = 12;

    reg       was_high = 0;
    reg       active = 0;
    reg       between_zeros = 0;  // the last edge lay between two slots, not in the middle of a 1
    reg [6:0] distance = 0;
    reg [7:0] bits = 0;
    reg [3:0] count = 0;

    initial valid = 0;

    task take(input [1:0] value, input two);
        begin
            bits  <= two ? {bits[5:0], value} : {bits[6:0], value[0]};
            count <= count + (two ? 2 : 1);
        end
    endtask

    always @(posedge clk) begin
        was_high <= line;
        valid    <= 0;
        distance <= distance + 1;
        if (line && !was_high) begin
            distance <= 1;
            if (!active) begin
                active        <= 1;
                between_zeros <= 0;
                bits          <= 0;
                count         <= 0;
            end else if (distance < 5 * QUARTER) begin
                take(between_zeros ? 2'b00 : 2'b01, 0);
            end else if (distance < 7 * QUARTER && !between_zeros) begin
                take(2'b00, 0);
                between_zeros <= 1;
            end else begin
                take(2'b01, 1);
                between_zeros <= 0;
            end
        end else if (active && distance == 9 * QUARTER) begin
            // A last 0 has no rising edge after it.
            data   <= count < 8 ? bits << (8 - count) : bits;
            valid  <= 1;
            active <= 0;
        end
    end
endmodule
