<testsuite name="cart">
  <testcase classname="cart" name="empty" time="0.01"/>
  <testcase classname="cart" name="one_item" time="0.02"/>
  <testcase classname="cart" name="checkout" time="1.5"/>
</testsuite>
